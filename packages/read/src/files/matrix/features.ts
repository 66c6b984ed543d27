// A matrix may count antibodies, guides and peaks beside its genes.

import type { Notice } from "@causeflow/core";
import { counted, listed, noticeAbout } from "@causeflow/core";
import type { DistinctGenes } from "../gene-names.js";
import { distinctGenes } from "../gene-names.js";
import type { Matrix } from "./matrix.js";

/** As Cell Ranger, and the h5ad files of multimodal studies, call them. */
const GENE_TYPE = /^(gene[ _]?expression|gex|m?rna|gene)$/i;
const OTHER_TYPE = /antibody|crispr|multiplexing|^(adt|hto|atac|peaks|protein|guide|s?grna)$/i;

/** 1 for each gene. Where no type says "gene", the types may be kinds of genes; and where nothing is one, all count. */
export function findGenes({ geneNames, featureTypes = [] }: Matrix, notices: Notice[]): Uint8Array {
  const namesGenes = featureTypes.some((type) => GENE_TYPE.test(type));
  const isGene = (type: string): boolean => (namesGenes ? GENE_TYPE.test(type) : !OTHER_TYPE.test(type));
  const others = featureTypes.filter((type) => !isGene(type));
  if (others.length === 0 || others.length === geneNames.length) return new Uint8Array(geneNames.length).fill(1);
  const message = `Set aside ${counted(others.length, "feature")} of type ${listed([...new Set(others)])}, unless --columns names them.`;
  notices.push({ code: "feature-types", message, columns: [] });
  return Uint8Array.from(featureTypes, (type) => Number(isGene(type)));
}

/** A gene keeps its symbol, and an antibody or a guide of that name takes its type too: CD4_Antibody. */
export function featureNames({ geneNames, geneIds, featureTypes = [] }: Matrix, isGene: Uint8Array): DistinctGenes {
  const genes = new Set(geneNames.filter((_, feature) => isGene[feature]));
  const isNamesake = (feature: number): boolean => !isGene[feature] && genes.has(geneNames[feature]);
  const symbols = geneNames.map((name, feature) =>
    isNamesake(feature) ? `${name}_${featureTypes[feature].split(" ")[0]}` : name,
  );
  const distinct = distinctGenes(symbols, geneIds);
  const lead = "Features that share a gene's name were given their type too";
  const namesakes = distinct.names.filter((_, feature) => isNamesake(feature));
  return { ...distinct, notices: [...distinct.notices, ...noticeAbout("feature-types", lead, namesakes)] };
}
