/** npm hands its settings to the scripts that it runs, and they would point back at the checkout. */
export const outsideEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/.test(name),
  ),
);
