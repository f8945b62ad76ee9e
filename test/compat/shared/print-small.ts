import { smallJob } from './small';

void smallJob().then((report) => console.log(JSON.stringify(report)));
