/** A DTO class, from each field's decorators. */
export function dto(fields, name = 'Dto', Base = class {}) {
  const type = { [name]: class extends Base {} }[name];
  for (const [field, decorators] of Object.entries(fields)) {
    for (const decorate of decorators) decorate(type.prototype, field);
  }
  return type;
}

/** What `emitDecoratorMetadata` writes. It goes first, as the other decorators read it. */
export const typed = (type) => Reflect.metadata('design:type', type);
