import { everything } from './everything';

void everything(process.argv[2]).then((report) => console.log(JSON.stringify(report)));
