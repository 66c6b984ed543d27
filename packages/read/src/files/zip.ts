import { InputError, listed, sum } from "@causeflow/core";
import { MAX_BYTES, MAX_WORKBOOK_BYTES, refuseBytes } from "../limits.js";

/** Folders, and what macOS adds to an archive. */
const CLUTTER = /\/$|^__MACOSX\/|(^|\/)\.DS_Store$/;

/** The one file in a zip archive, as data libraries serve them; undefined for a workbook, which is a zip too. */
export async function unzipSingle(archive: Uint8Array): Promise<Uint8Array | undefined> {
  const { unzipSync } = await import("fflate");
  const unzip = (filter: (entry: { name: string; originalSize: number }) => boolean): Uint8Array[] => {
    try {
      return Object.values(unzipSync(archive, { filter }));
    } catch (cause) {
      throw new InputError("The zip archive or workbook is damaged, as after an unfinished download.", { cause });
    }
  };
  const sizes = new Map<string, number>();
  unzip(({ name, originalSize }) => {
    if (!CLUTTER.test(name)) sizes.set(name, originalSize);
    return false;
  });
  const isWorkbook = sizes.has("[Content_Types].xml");
  const unpacked = sum([...sizes.values()]);
  refuseBytes(unpacked, isWorkbook ? MAX_WORKBOOK_BYTES : MAX_BYTES);
  if (isWorkbook) return undefined;
  if (sizes.size === 1) return unzip(({ name }) => sizes.has(name))[0];
  throw new InputError(
    sizes.has("mimetype")
      ? "The file is an OpenDocument spreadsheet, which cannot be read. Save it as xlsx or CSV."
      : `The zip archive must hold one table, but holds ${listed([...sizes.keys()]) || "nothing"}. Unpack it first.`,
  );
}
