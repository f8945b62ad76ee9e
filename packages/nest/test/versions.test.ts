import { ToolwrightModule } from 'toolwright/nest';

afterEach(() => jest.resetModules());

it.each(['9.4.3', '13.0.0'])('names the supported versions to Nest %s', async (version) => {
  jest.doMock('@nestjs/core/package.json', () => ({ version }));
  await expect(ToolwrightModule.forRoot()).rejects.toThrow(
    `supports Nest 10 to 12, and this application has Nest ${version}`,
  );
});

it('goes by what Nest exports when its version cannot be read', async () => {
  jest.doMock('@nestjs/core/package.json', () => {
    throw new Error('Left out of the bundle.');
  });
  jest.doMock('@nestjs/core', () => ({ ModuleRef: class {} }));
  await expect(ToolwrightModule.forRoot()).rejects.toThrow('supports Nest 10 to 12');
});
