/**
 * `resume` was refused, and nothing has run or changed. `resumeStream` throws it at the first read.
 */
export class ResumeError extends Error {
  override readonly name = 'ResumeError';

  constructor(
    readonly code: 'nothing_pending' | 'invalid_decision' | 'invalid_checkpoint',
    message: string,
  ) {
    super(message);
  }
}
