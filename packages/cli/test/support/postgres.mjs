// Prints the URL of a PostgreSQL server, which lasts as long as this process.
import { once } from 'node:events';
import { start } from '../../../../scripts/services/postgres.mjs';

const { env, stop } = await start();
const alive = setInterval(() => {}, 60_000);
console.log(env.DATABASE_URL);
await once(process, 'SIGTERM');
clearInterval(alive);
await stop();
