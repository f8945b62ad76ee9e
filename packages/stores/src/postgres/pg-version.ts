/**
 * On Node 14 and later, a pool of pg before 8.0.3 never connects, and never fails. Such a pool has
 * no `maxUses`, and its connections parse messages themselves.
 */
export function refuseOldPg(pool: object): void {
  const { options, Client, _pulseQueue } = Object(pool);
  if (!_pulseQueue || typeof Client !== 'function' || options?.maxUses !== undefined) return;
  if (Client.name === 'Client' && new Client().connection?.parseMessage) {
    throw new TypeError(
      'PostgresMemory supports pg 8.11 and later. This pool is of an older pg, which cannot ' +
        'connect on this version of Node. Upgrade pg.',
    );
  }
}
