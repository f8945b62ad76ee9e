// `standard-decorators.test.ts` compiles this file with standard decorators too.
import type { Observable } from 'rxjs';
import {
  defineTool,
  EndsRun,
  External,
  loadTool,
  Retain,
  Tool,
  type ToolOptions,
} from 'toolwright';
import { Dto, sinclair, type Trip, typebox, typeOf, zod } from './flavours';

const description = '';
declare const trip: Trip;
declare const wrong: { city: number };

class WithMethods {
  city = '';
  label() {}
}

export class Generic<Value> {
  @Tool({ description }) get(): Value | undefined {
    return undefined;
  }
}

export class Methods {
  // @ts-expect-error A field is no tool.
  @Tool({ description }) field = () => trip;
  @Tool({ description, returns: typebox }) plain() {
    return trip;
  }
  @Tool({ description, returns: WithMethods }) fieldsSuffice() {
    return trip;
  }
  @Tool({ description, returns: Dto }) async later() {
    return trip;
  }
  @Tool({ description, returns: zod }) *yields() {
    yield trip;
  }
  @Tool({ description, returns: zod }) async *returns() {
    yield 'Planning';
    return trip;
  }
  @Tool({ description, returns: zod }) observed(): Observable<Trip> {
    throw new Error();
  }

  // @ts-expect-error The city is a string.
  @Tool({ description, returns: typebox }) plainWrong() {
    return wrong;
  }
  // @ts-expect-error The city is a string.
  @Tool({ description, returns: Dto }) async laterWrong() {
    return wrong;
  }
  // @ts-expect-error It may find nothing.
  @Tool({ description, returns: zod }) missing(): Trip | undefined {
    return trip;
  }
  // @ts-expect-error What it returns is its last value.
  @Tool({ description, returns: zod }) async *returnsWrong() {
    yield trip;
    return 'Done';
  }
  // @ts-expect-error The city is a string.
  @Tool({ description, returns: zod }) observedWrong(): Observable<typeof wrong> {
    throw new Error();
  }
}

@Tool({ description, returns: sinclair })
@EndsRun()
@Retain('always')
class Plan {
  run() {
    return trip;
  }
}

// @ts-expect-error The city is a string.
@Tool({ description, returns: sinclair })
export class PlanWrong {
  run() {
    return wrong;
  }
}

@Tool({ description, params: zod, returns: zod })
@External()
export class Ask {}

// What programs could write before there was `returns`.
const shared: ToolOptions<typeof zod, undefined> = { description, params: zod };
defineTool({ ...shared, name: 'plan', run: () => 1 });
export const asMethodDecorator: MethodDecorator = Tool(shared);
export const asClassDecorator: ClassDecorator = Tool(shared);
export function byHand<Target extends object>(target: Target, descriptor: PropertyDescriptor) {
  Tool(shared)(target, 'plan', descriptor);
}

typeOf(loadTool(Plan).callSync().origin).is<unknown>();
