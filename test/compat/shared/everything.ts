import { chatTurns } from './chat';
import { mainJob } from './job';
import { callApi, callProviders } from './remote';
import { smallJob } from './small';

export async function everything(url: string) {
  return {
    job: await mainJob(),
    small: await smallJob(),
    chat: await chatTurns(),
    providers: await callProviders(url),
    api: await callApi(url),
  };
}
