// The tests of schemas and of repair, once more, where code generation is forbidden.
import './forbid-code-generation';

describe.each([
  './json-schema.test',
  './bounded-work.large.test',
  './sinclair.test',
  './dto.test',
  '../arguments/repair.test',
])('%s', (file) => void require(file));
