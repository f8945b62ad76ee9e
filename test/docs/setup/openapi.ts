import { once } from 'node:events';
import { createServer } from 'node:http';

/** The pet shop that the page calls. */
export default async function setUp() {
  const server = createServer(({ url, headers }, response) => {
    const isAllowed = headers.authorization === 'Bearer shop-token';
    const [status, body] = !isAllowed
      ? [401, { message: 'Sign in.' }]
      : url === '/shops/north/pets/7'
        ? [200, { id: 7, name: 'Rex' }]
        : [404, { message: 'No such pet.' }];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    env: { PETS_URL: `http://127.0.0.1:${server.address().port}`, PETS_TOKEN: 'shop-token' },
    close: () => server.close().closeAllConnections(),
  };
}
