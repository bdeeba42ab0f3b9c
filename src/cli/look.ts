import { requestJson } from '../client/request.js';
import { connect } from './connect.js';
import { type ReplyFlags, showingFailure, showReply } from './show-reply.js';

export interface LookFlags extends ReplyFlags {
  hwnd?: string;
  screen?: boolean;
  region?: string;
  find?: string;
  boxes?: boolean;
  image?: boolean;
  marks?: boolean;
  maxElements?: string;
}

export function look(title: string | undefined, flags: LookFlags): Promise<void> {
  const { hwnd, screen, region, find, boxes, image, marks, maxElements } = flags;
  const fields = { title, hwnd, screen, region, find, boxes, image, marks, max_elements: maxElements };
  return showingFailure(flags, async () =>
    showReply(await requestJson(await connect(flags), 'POST /api/look', fields), flags),
  );
}
