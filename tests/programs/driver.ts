import type { Api, Body, Reply } from '../support/api.js';
import { withLongTimeouts } from '../support/steps.js';

/** `look` and `act` in one window. */
export class Driver {
  constructor(
    readonly api: Api,
    readonly hwnd: number,
  ) {}

  look(fields: object = {}): Promise<Body> {
    return this.api.post('/api/look', { hwnd: this.hwnd, ...fields });
  }

  /** The reply of a batch that must succeed. */
  act(...steps: object[]): Promise<Body> {
    return this.api.post('/api/act', this.request(steps));
  }

  /** The reply, whatever its status. Give a step that is to be refused a short `timeout`. */
  attempt(...steps: object[]): Promise<Reply> {
    return this.api.tryPost('/api/act', this.request(steps));
  }

  private request(steps: object[]): object {
    return { hwnd: this.hwnd, steps: withLongTimeouts(steps), reply: 'none' };
  }
}
