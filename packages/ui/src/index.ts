// The `toolwright/ui` entry: a run for a chat page, on web `Request` and `Response`.
export { type AgUiThread, loadAgUiThread } from './ag-ui/load';
export { type AgUiRun, readAgUiRequest } from './ag-ui/read';
export type { AgUiInterrupt } from './ag-ui/words';
export { type AgUiResponseOptions, toAgUiResponse } from './ag-ui/write';
export { loadUiMessages, type UiMessage } from './ai-sdk/load';
export { readUiMessageRequest } from './ai-sdk/read';
export { toUiMessageResponse } from './ai-sdk/write';
export { UiRequestError } from './shared/error';
export type { UiRequest, UiRequestOptions } from './shared/request';
export type { UiResponseOptions } from './shared/respond';
