import { mainJob } from './job';

void mainJob().then((report) => console.log(JSON.stringify(report)));
