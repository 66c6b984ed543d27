import * as z from "zod";

export const share = z.number().min(0).max(1);
export const count = z.int().min(0);
export const names = z.array(z.string());
export const pair = z.tuple([z.string(), z.string()]);
export const original = z
  .unknown()
  .optional()
  .describe("After orient: a caller's own values of attributes that ours displaced");

/** A loose object's type without its index signature, so that a misspelt attribute does not compile. */
export type Spelt<Value> = Value extends readonly unknown[]
  ? { [At in keyof Value]: Spelt<Value[At]> }
  : Value extends object
    ? string extends keyof Value
      ? keyof Named<Value> extends never
        ? Value
        : { [Name in keyof Named<Value>]: Spelt<Named<Value>[Name]> }
      : Value
    : Value;
type Named<Value> = { [Name in keyof Value as string extends Name ? never : Name]: Value[Name] };

/** What layouts and renderers such as sigma keep on nodes and edges. A caller may set these on a result. */
export interface Drawn {
  label?: string;
  color?: string;
  size?: number;
  x?: number;
  y?: number;
  weight?: number;
  type?: string;
  hidden?: boolean;
  highlighted?: boolean;
  forceLabel?: boolean;
  fixed?: boolean;
  zIndex?: number;
}

/** What a caller may call a result. */
export interface Titled {
  name?: string;
  title?: string;
}
