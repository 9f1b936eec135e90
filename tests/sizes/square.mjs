// `nested-loop` is the probe of these tests: it reports a list that can have some thousands of items, and names its origin.
import { dedupe } from "../support/cases.mjs";

/** A line that is quadratic in `list`. It must give no warning or error. */
export const small = (list) => `{ const probe = ${list}; ${dedupe("probe")}; }`;

/** The same line, which must give a warning with this origin. */
export const grows = (list, origin) => `${small(list)} // warning nested-loop "${origin}"`;

export const rows = (list) => grows(list, "rows from a query with no limit");
export const state = (list) => grows(list, "state that serving code adds to");

/** The same line, which must give an error that names the client's data and then `amount`. */
export const clients = (list, amount = "") => `${small(list)} // error nested-loop "the client's data" "${amount}"`;
