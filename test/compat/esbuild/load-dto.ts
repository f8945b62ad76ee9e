import { ToolRegistry } from 'toolwright';
import { Pay } from './tools';

try {
  new ToolRegistry().register(Pay);
  console.log(JSON.stringify({ code: 'loaded' }));
} catch (error) {
  const { code, message } = error as { code: string; message: string };
  console.log(JSON.stringify({ code, message }));
}
