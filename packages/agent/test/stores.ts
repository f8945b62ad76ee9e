const METHODS = [
  'lock',
  'recall',
  'commitMessage',
  'saveStep',
  'updateMessageTrace',
  'savePause',
  'loadPause',
  'claimPause',
];

/** A store of a user's own over `sound`. Each call goes through `around(name, call, args)`. */
export function storeWith(sound, around, omits = []) {
  const method =
    (name) =>
    (...args) =>
      around(name, () => sound[name](...args), args);
  return Object.fromEntries(
    METHODS.filter((name) => !omits.includes(name)).map((name) => [name, method(name)]),
  );
}
