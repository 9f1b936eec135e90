// Modelled paths that the pinned packages do not have, or do not show when they are only loaded.
export const otherVersions = [
  // Earlier major versions
  /^cron-parser:parse(Expression)?$/,
  /^date-fns-tz:(utcToZonedTime|zonedTimeToUtc)$/,
  /^ethers:Wallet\.fromMnemonic$/,
  /^fast-xml-parser:(parse$|j2xParser)/,
  /^html-to-text:fromString$/,
  /^htmlparser2:parseDOM$/,
  /^jimp:(read|fromBuffer|create)\b/,
  /^json-2-csv:\w+Async$/,
  /^shiki:getHighlighter\b/,
  /^socket\.io:listen\b/,
  /^typeorm:(getRepository|getManager|getConnection|createConnection)\(\)$/,
  /^@zxcvbn-ts\/core:zxcvbn(Async)?$/,
  // Later versions
  /^h3:defineHandler$/,
  /^crypto:argon2(Sync)?$/,
  /^zlib:zstd/,
  // Added by a plug-in, or by a package that shares the model
  /^dayjs:(utc|tz)\b/,
  /^mongoose:PaginateModel\(\)$/,
  /^lodash:(findWhere|where|contains|pluck|indexBy|mapObject)$/,
  // A type that only @types/node declares
  /^child_process:ChildProcessWithoutNullStreams\(\)/,
  // Only with a window, only in a worker, or inherited from EventEmitter
  /^dompurify:\.sanitize$/,
  /^worker_threads:parentPort\./,
  /^ws:.*\.addListener$/,
];
