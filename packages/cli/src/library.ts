export { InputError } from "@causeflow/core";
