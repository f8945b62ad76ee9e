// The `toolwright/nest` entry.
export type {
  ToolwrightAsyncOptions,
  ToolwrightFeatureOptions,
  ToolwrightModuleOptions,
} from './options';
export { ToolwrightModule } from './toolwright-module';
