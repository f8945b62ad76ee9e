export async function vitest(project) {
  await project.run(['tsc']);
  await project.run(['vitest', 'run', '--testTimeout=60000', 'helpers']);
  await project.run(['vitest', 'run', '--testTimeout=60000', '--globals', 'globals']);
}
