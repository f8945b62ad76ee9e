import { newSchema } from '../../stores/test/support/places';
import { describeStore } from './describe-store';

describeStore('PostgresMemory', newSchema);
