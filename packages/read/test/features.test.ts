import { createRandom } from "@causeflow/numerics";
import { describe, expect, it } from "vitest";
import { matrixWithLists } from "../src/files/matrix/ten-x-names.js";
import { joined, plain, readTable, saved, times } from "./helpers.js";

/** `rows` as a Matrix Market file. */
function market(rows, name = "matrix.mtx", field = "integer") {
  const entries = rows.flatMap((row, i) => row.flatMap((value, j) => (value ? [[i + 1, j + 1, value]] : [])));
  const body = joined([[rows.length, rows[0].length, entries.length], ...entries], " ");
  return saved(`%%MatrixMarket matrix coordinate ${field} general\n${body}`, name);
}
const list = (lines, name) => saved(`${lines.join("\n")}\n`, name);

describe("Matrix Market", () => {
  const [byGene, byCell] = [
    [
      [1, 0, 3],
      [4, 5, 0],
    ],
    [
      [1, 4],
      [0, 5],
      [3, 0],
    ],
  ];
  const [genes, cells, twin] = [["A", "B"], ["c1", "c2", "c3"], { A: [1, 0, 3], B: [4, 5, 0] }];

  it.each([
    ["unsigned integers", [market(byGene, "matrix.mtx", "unsigned-integer"), list(genes, "genes.tsv")]],
    [
      "an array",
      [saved("%%MatrixMarket matrix array real general\n2 3\n1\n4\n0\n5\n3\n0\n", "m.mtx"), list(genes, "genes.tsv")],
    ],
    [
      "alevin's sides",
      [market(byCell, "quants_mat.mtx"), list(genes, "quants_mat_cols.txt"), list(cells, "quants_mat_rows.txt")],
    ],
    [
      "sides told by barcodes",
      [
        market(byGene, "E1.mtx"),
        list(genes, "E1.mtx_rows"),
        list(
          cells.map((cell) => `ACGTACGT${cell}`),
          "E1.mtx_cols",
        ),
      ],
    ],
    [
      "Parse's tables",
      [
        market(byCell, "DGE.mtx"),
        list(["gene_id,gene_name,genome", "E1,A,hg38", "E2,B,hg38"], "all_genes.csv"),
        list(["bc_wells,sample", ...cells], "cell_metadata.csv"),
      ],
    ],
    ["R's list", [market(byCell), list(['"","x"', '"1","A"', '"2","B"'], "gene_names.csv")]],
    ["the list that fits", [market(byGene), list(["A"], "genes.txt"), list(genes, "features.tsv")]],
  ])("reads %s", async (_, files) => {
    expect(plain(await readTable(files))).toEqual(twin);
  });

  it("asks which side holds the genes where nothing says, and names a list that does not fit", async () => {
    const files = [market(byCell, "m.mtx"), list(genes, "m_cols.txt"), list(cells, "m_rows.txt")];
    await expect(readTable(files)).rejects.toThrow(/--no-transpose/);
    expect(plain(await readTable(files, { transpose: false }))).toEqual(twin);
    await expect(readTable([market(byGene), list(["A"], "genes.txt")])).rejects.toThrow(/"genes.txt" names 1/);
  });

  it.each([
    [["GSE1_counts.mtx", "GSE1_genes.tsv", "GSE1_barcodes.tsv"], ["GSE1_notes.txt"]],
    [
      ["matrix_A.mtx", "genes_A.tsv"],
      ["matrix_B.mtx", "genes_B.tsv", "barcodes_B.tsv", "genes.tsv"],
    ],
    [
      ["GSM1_matrix.mtx", "GSE9_features.tsv"],
      ["GSM2_matrix.mtx", "GSM2_barcodes.tsv", "marker_genes.txt"],
    ],
    [["cells_x_genes.mtx", "cells_x_genes.genes.txt", "cells_x_genes.barcodes.txt"], []],
  ])("finds %j among other files", (own, others) => {
    expect(matrixWithLists([...others, ...own], own[0])).toEqual(own);
  });
});

it("leaves a gene its name beside an antibody of that name", async () => {
  const files = [
    market([
      [1, 2],
      [30, 40],
    ]),
    list(["E1\tCD4\tGene Expression", "CD4\tCD4\tAntibody Capture"], "features.tsv"),
  ];
  expect(plain(await readTable(files))).toEqual({ CD4: [1, 2] });
  expect(plain(await readTable(files, { columns: ["CD4*"] }))).toEqual({ CD4: [1, 2], CD4_Antibody: [30, 40] });
});

describe("a screen's guides", () => {
  const [CELLS, GUIDES] = [1500, 30];

  /** Guide 0 is in no cell and abundant in the soup. One cell in ten has none, one in twenty a meant pair, and some are doublets. */
  function screen({ carried, stray }, seed) {
    const random = createRandom(seed);
    const poisson = (rate) => {
      let count = 0;
      for (let product = random.unit(); product > Math.exp(-Math.min(rate, 600)); product *= random.unit()) count++;
      return count;
    };
    const spread = (size) => Math.exp(size * random.gaussian());
    const [strengths, soup] = [
      times(GUIDES, () => carried * spread(0.5)),
      times(GUIDES, (guide) => stray * (guide ? spread(0.7) : 5)),
    ];
    const drawn = () => 1 + Math.floor((GUIDES - 1) * random.unit());
    const guidesOf = (cell) =>
      cell % 10 === 0 ? [] : cell % 20 === 1 ? [1, 2] : cell % 50 === 2 ? [3, 4 + (cell % 23)] : [drawn()];
    const truth = times(CELLS, (cell) => new Set(guidesOf(cell)));
    const counts = times(GUIDES, (guide) =>
      truth.map((own) => poisson(soup[guide] * spread(0.6) + (own.has(guide) ? strengths[guide] * spread(0.6) : 0))),
    );
    const features = [
      "E1\tA\tGene Expression",
      ...times(GUIDES, (guide) => `g${guide}\tg${guide}\tCRISPR Guide Capture`),
    ];
    const labels = truth.map(
      (own) =>
        [...own]
          .map((guide) => `g${guide}`)
          .sort()
          .join("+") || null,
    );
    for (let cell = 2; cell < CELLS; cell += 50) labels[cell] = null;
    return { files: [market([times(CELLS, () => 1), ...counts]), list(features, "features.tsv")], labels };
  }

  it.each([
    [{ carried: 60, stray: 0.02 }, 0.99],
    [{ carried: 100, stray: 1 }, 0.96],
    [{ carried: 12, stray: 0.05 }, 0.9],
  ])("are told from stray copies: %j", async (levels, least) => {
    const { files, labels } = screen(levels, 1);
    const { guide } = plain(await readTable(files, { condition: "guide" }));
    const share = guide.filter((label, cell) => label === labels[cell]).length / CELLS;
    expect(share).toBeGreaterThan(least);
  });

  it("choose cells, and are refused where no cell carries one", async () => {
    const { files } = screen({ carried: 60, stray: 0.02 }, 2);
    const { guide } = plain(await readTable(files, { condition: "guide", where: ["guide=g1,g2"] }));
    expect(new Set(guide)).toEqual(new Set(["g1", "g2"]));
    await expect(
      readTable(
        [
          market([
            [5, 6],
            [1, 2],
          ]),
          list(["E1\tA\tGene Expression", "g\tg\tCRISPR Guide Capture"], "features.tsv"),
        ],
        { condition: "guide" },
      ),
    ).rejects.toThrow(/No cell/);
  });
});
