import { expect } from 'vitest';
import { contains } from '../../src/util/geometry.js';
import { Picture, RECEIVER_CORNERS } from '../support/picture.js';
import { until } from '../support/wait.js';
import { check, locate } from './check.js';

export const seeing = [
  check('a screenshot has the size of the primary monitor', ['screen_capture'], async ({ api }) => {
    const { monitors, count } = await api.get('/api/monitors');
    expect(monitors).toHaveLength(count);
    expect(monitors[0]).toMatchObject({ id: 1, is_primary: true });
    const size = { width: monitors[0].width, height: monitors[0].height };
    expect(await api.get('/api/info')).toMatchObject(size);
    expect(await Picture.decode(await api.get('/api/screenshot'))).toMatchObject(size);
  }),

  check('a region shows just that part, in true colours, at any scale', ['screen_capture'], async ({ api, open }) => {
    await open();
    const { x, y, width, height } = await locate(api);
    for (const scale of [1, 0.5]) {
      const frame = await api.get(`/api/vision/frame?region=${[x, y, width, height]}&scale=${scale}`);
      const picture = await Picture.decode(frame);
      expect([picture.width, picture.height]).toEqual([Math.floor(width * scale), Math.floor(height * scale)]);
      expect(picture.corners()).toEqual(RECEIVER_CORNERS);
    }
  }),

  check('the diff notices a window that goes away', ['screen_capture'], async ({ api, open }) => {
    const receiver = await open();
    const client = await locate(api);
    const region = [client.x, client.y, client.width, client.height];
    await api.post('/api/vision/diff', { grab: 'gray', region });
    expect(await api.post('/api/vision/diff', { region })).toMatchObject({ changed: false, tiles: [] });
    await receiver.close();
    await expect.poll(async () => (await api.post('/api/vision/diff', { region })).changed_pct).toBeGreaterThan(40);
  }),

  check('the stream keeps sending frames', ['screen_capture'], async ({ api }) => {
    const stream = await api.open('GET', '/api/stream?fps=30&scale=0.2');
    let received = '';
    stream.setEncoding('latin1').on('data', (chunk) => {
      received += chunk;
    });
    const frames = (): number => received.split('Content-Type: image/jpeg\r\n\r\n\xff\xd8').length - 1;
    await until('three frames', () => frames() >= 3).finally(() => stream.destroy());
    expect(stream.headers['content-type']).toBe('multipart/x-mixed-replace; boundary=frame');
  }),

  check('OCR finds text where it is on the screen', ['screen_capture'], async ({ api, open }) => {
    await open({ caption: 'Hello World' });
    const { x, y, width, height } = await locate(api);
    const { items } = await api.post('/api/ocr', { region: [x, y, width, height] });
    expect(items).toMatchObject([{ text: expect.stringMatching(/^Hello ?World$/) }]);
    const yellowQuadrant = { x: x + width / 2, y: y + height / 2, width: width / 2, height: height / 2 };
    expect(contains(yellowQuadrant, items[0])).toBe(true);
  }),
];
