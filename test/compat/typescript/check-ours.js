// Prints what `tsc` would for this project's files and Toolwright's, and skips other packages',
// which take most of its time.
const ts = require(process.argv[2]);

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const program = ts.createProgram(fileNames, options);
const faults = program
  .getSourceFiles()
  .filter(({ fileName }) => !/node_modules\/(?!toolwright\/)/.test(fileName))
  .flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ])
  .concat(program.getOptionsDiagnostics());

console.log(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
process.exitCode = Number(faults.length > 0);
