export { SCHEMA_FORMATS, toWireTools } from './formats';
export { portableName, wireName } from './names';
