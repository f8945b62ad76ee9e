import { DESCRIPTION } from '../schema/dto/metadata';

/**
 * Describes a field of a DTO to the model, which class-validator has no way to do.
 *
 * It wins over Swagger's `description`. Use it for a rule that JSON Schema cannot express, since
 * such a rule still runs.
 *
 * A DTO class is read as follows.
 *
 * - A field needs a class-validator decorator or `@ApiProperty`. It is optional if it has
 *   `@IsOptional`, a condition or an initial value. Unknown fields are refused.
 * - A field's type comes from its rules, then from Swagger, then from `emitDecoratorMetadata`.
 *   Calls are held to it. If none gives one, `checkTools` warns.
 * - Inheritance, enums, recursion, discriminators, `@Expose({ name })`, `@Transform`, and custom
 *   and asynchronous validators work. A field that `@Exclude` drops is not shown.
 * - A `@Type` that reads the object to choose a class works in `params`, but the model is shown no
 *   fields for it, and unknown ones are kept. `returns` refuses it. A discriminator serves both.
 * - A `Map` with `@Type` is sent as an object. Like class-transformer, this needs
 *   `emitDecoratorMetadata`. A key that it would lose, such as `size` or `constructor`, is refused.
 * - `null` in an `@IsOptional` field is mended to absent. To receive it, add
 *   `@ApiProperty({ nullable: true })`, or use
 *   `@ValidateIf((_, value) => value !== null && value !== undefined)` instead.
 * - `run` gets what Nest's `ValidationPipe({ transform: true })` gives, with two exceptions.
 *   Free-form data keeps keys such as `constructor`, which the pipe drops. An absent `@Expose`
 *   field keeps its initial value where the pipe would unset it and then refuse it, or crash in its
 *   `@Transform`.
 * - A call is refused, by the field's name, if its transform throws a `TypeError`, `SyntaxError` or
 *   `RangeError`. It is also refused if the transform loses a value that it would keep as text, as
 *   one written for a query string does with `true` or `[1, 2]`.
 * - The transform of a boolean or a list is tried on a few samples at load. If it reads only text,
 *   the model is shown that text, such as `"true"` or a comma-separated list.
 *
 * The metadata of `@nestjs/swagger` and of its compiler plugin is read, mapped types included.
 * Swagger itself is never loaded. In `@ApiProperty`:
 *
 * - `description`, `example`, `examples`, `title`, `default` and `deprecated` are shown.
 * - `type`, `isArray`, `items`, `enum`, `oneOf`, `format` and bounds are shown where no rule says
 *   otherwise. Calls are held to the type, and to `enum` if the field has no rule.
 * - `nullable` and `required: false` let the field be `null` or absent, if its rules allow that.
 * - `readOnly` hides an optional field, as `@ApiHideProperty` does. If the field has a rule it is
 *   still accepted, as over HTTP. Before Swagger 12, `@ApiHideProperty` leaves no trace unless the
 *   compiler plugin is on. The field is then shown, and `checkTools` warns.
 *
 * @example
 * ```ts
 * import { IsString } from 'class-validator';
 * import { defineTool, Describe, loadTool } from 'toolwright';
 *
 * class Item {
 *   @IsString() @Describe('As printed on the shelf.') sku!: string;
 * }
 *
 * const find = defineTool({ name: 'find', description: 'Finds.', params: Item, run: () => 1 });
 * console.log(JSON.stringify(loadTool(find).paramsJsonSchema));
 * // => …"description":"As printed on the shelf."…
 * ```
 */
export function Describe(description: string): PropertyDecorator {
  return (target, key) => Reflect.defineMetadata(DESCRIPTION, description, target, key);
}
