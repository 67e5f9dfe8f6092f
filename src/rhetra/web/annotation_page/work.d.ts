// The types of work.js, for the scripts that are checked.

import type { Edit } from "./types.js";

export function newEdit(fields: Partial<Edit>): Edit;
