// Graph formats, pictures and explanations. docs/outputs.md describes them.
export {
  type AnyGraph,
  FORMATS,
  type Format,
  formatOfPath,
  type PictureFormat,
  parseGraph,
  parseRanking,
  renderRanking,
  toDot,
} from "@causeflow/formats";
export {
  type Explanation,
  explain,
  type NamedColumn,
  type RenderOptions,
  render,
  renderMechanisms,
  renderPair,
} from "@causeflow/report";
