import { smallJob } from '../../small';

export async function POST() {
  return Response.json(await smallJob());
}
