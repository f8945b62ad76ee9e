import { NestFactory } from '@nestjs/core';
import { ToolRegistry } from 'toolwright';
import { AppModule } from './app.module';
import { mainJob } from './job';

async function main() {
  const app = await NestFactory.createApplicationContext(AppModule, { logger: ['error'] });
  const registry = app.get(ToolRegistry);
  registry.disable('open_ticket');
  console.log(JSON.stringify(await mainJob(registry)));
  await app.close();
}

void main();
