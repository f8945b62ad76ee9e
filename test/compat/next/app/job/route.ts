import { mainJob } from '../../job';

export async function POST() {
  return Response.json(await mainJob());
}
