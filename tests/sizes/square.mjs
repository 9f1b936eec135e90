// `nested-loop` is the probe of these tests: it reports a list that can have some thousands of items, and names its origin.
import { dedupe } from "../support/cases.mjs";

/** A block that is quadratic in `list`. */
export const square = (list) => `{ const probe = ${list}; ${dedupe("probe")}; }`;

/** The same block, where the list must be known to have at most exactly `most` items. */
export const small = (list, most) => `${square(list)} /* size ${most} */`;

/** The same block, where the size must be unknown: silence here shows only that no origin was invented. */
export const unknown = (list) => small(list, "unknown");

/** The same block, which must give a warning with this origin. */
export const grows = (list, origin) => `${square(list)} // warning nested-loop "${origin}"`;

export const rows = (list) => grows(list, "rows from a query with no limit");
export const state = (list) => grows(list, "state that serving code adds to");

/** The same block, which must give an error that names the client's data and then `amount`. */
export const clients = (list, amount = "") => `${square(list)} // error nested-loop "the client's data" "${amount}"`;
