// The tests of TypeBox 1.x, with its refinements and codecs, where code generation is forbidden.
import './forbid-code-generation';
import './typebox.test.mts';
