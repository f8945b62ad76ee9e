import { lazy } from '../../support/lazy';
import { cloneJson } from '../../support/objects';
import { dtoLibraries } from './libraries';
import { type DtoClass, PLAIN_TO_CLASS } from './transformer';

const loadExecutor = lazy(() => {
  const { TransformOperationExecutor } = dtoLibraries().transformer;
  // Free-form data is passed on as it is. class-transformer would drop keys such as
  // `constructor` from it, and take quadratic time over the number of its keys.
  return class extends TransformOperationExecutor {
    override transform(source: unknown, value: unknown, type: unknown, ...rest: unknown[]) {
      const isFreeForm = type === undefined || type === Object;
      return isFreeForm ? value : super.transform(source, value, type, ...rest);
    }
  };
});

/** Like `plainToInstance`. A field that is absent keeps the value that the class gives it. */
export function toInstance(dto: DtoClass, plain: unknown): object {
  const options = { exposeDefaultValues: true, exposeUnsetFields: true };
  const executor = new (loadExecutor())(PLAIN_TO_CLASS, options);
  // class-transformer deletes a discriminator from the object that it is given.
  return executor.transform(undefined, cloneJson(plain), dto) as object;
}
