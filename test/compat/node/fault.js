const { ToolRegistry } = require('toolwright');
const { Chain } = require('toolwright/agent');

const stackOf = (work) => {
  try {
    work();
  } catch ({ stack }) {
    return stack;
  }
};

console.log(
  JSON.stringify([() => new ToolRegistry().register(5), () => new Chain({})].map(stackOf)),
);
