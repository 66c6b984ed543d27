import { InputError, quoted } from "@causeflow/core";
import chardet from "chardet";
import iconv from "iconv-lite";
import { type Bytes, joinBytes, readBytes } from "./bytes.js";
import type { FileInput } from "./options.js";
import { openInput, type Platform } from "./platform.js";
import { Watch } from "./watch.js";

/** chardet tries some thirty encodings on every byte that it is given. */
const SAMPLE_BYTES = 4096;

/** Text in pieces, with "\n" for every line end. Each call starts again from the top. */
export type Text = () => Iterable<string>;

function firstWideByte(chunk: Uint8Array): number {
  for (let position = 0; position < chunk.length; position++) if (chunk[position] > 0x7f) return position;
  return -1;
}

/** Encodings agree on ASCII, so the stretch that can tell them apart is around the first byte that is not. */
function tellingStretch(bytes: Bytes): Uint8Array {
  const index = Math.max(
    0,
    bytes.findIndex((chunk) => firstWideByte(chunk) >= 0),
  );
  const stretch = joinBytes(bytes.slice(index, index + 2));
  const start = Math.max(0, firstWideByte(stretch) - SAMPLE_BYTES / 2);
  return stretch.subarray(start, start + SAMPLE_BYTES);
}

export function encodingOf(bytes: Bytes): string {
  return `${chardet.detect(tellingStretch(bytes))}`;
}

export function decode(bytes: Bytes, encoding = encodingOf(bytes)): Text {
  if (!iconv.encodingExists(encoding)) {
    throw new InputError(`The encoding ${quoted(encoding)} is unknown. Name one such as utf-8 with --encoding.`);
  }
  return function* () {
    const decoder = iconv.getDecoder(encoding);
    let held = "";
    for (const chunk of bytes) {
      const piece = held + decoder.write(chunk);
      // The rest of a "\r\n", or of the "\r\r\n" that Python leaves on Windows, may be in the next chunk.
      held = piece.slice(-2).replace(/^.*[^\r]/s, "");
      const ended = piece.slice(0, piece.length - held.length);
      yield ended.includes("\r") ? ended.replace(/\r\r?\n|\r/g, "\n") : ended;
    }
    yield (held && "\n") + (decoder.end() ?? "");
  };
}

export async function readText(input: FileInput, encoding: string | undefined, platform: Platform): Promise<string> {
  const files = await openInput(input, platform);
  if (files.length !== 1) throw new InputError(`Cannot read ${input}: it is a folder or a matrix, not a text file.`);
  return [...decode(await readBytes(files[0], { platform, watch: Watch.of() }), encoding)()].join("");
}
