// The `toolwright/nest` entry.
export {
  type ToolwrightAsyncOptions,
  type ToolwrightFeatureOptions,
  ToolwrightModule,
  type ToolwrightModuleOptions,
} from './toolwright-module';
