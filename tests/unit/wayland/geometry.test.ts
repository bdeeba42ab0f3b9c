import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  matchSurfaces,
  type ReportedSize,
  rectWithoutShadow,
  type ShellSurface,
} from '../../../src/platform/wayland/accessible/shell-surfaces.js';
import { arrange, type OutputState, toDesktop, toLogical, withinOutput } from '../../../src/platform/wayland/layout.js';
import { compose, type RawFrame, upright } from '../../../src/platform/wayland/pixels.js';
import { intersect, type Rect } from '../../../src/util/geometry.js';

const rect = (x: number, y: number, width: number, height: number): Rect => ({ x, y, width, height });

function output(logical: Rect, scale: number): OutputState {
  const mode = { width: logical.width * scale, height: logical.height * scale };
  return { logical, mode, transform: 0, bufferScale: Math.ceil(scale) };
}

describe('monitors at 125% and 200%', () => {
  const outputs = arrange([output(rect(-1536, 0, 1536, 864), 1.25), output(rect(0, 0, 1920, 1080), 2)]);

  test('keep their own pixels and do not overlap', () => {
    expect(outputs).toMatchObject([
      { rect: rect(0, 0, 3840, 2160), primary: true, scale: 2 },
      { rect: rect(-3072, 0, 1920, 1080), primary: false, scale: 1.25 },
    ]);
    expect(intersect(...(outputs.map((placed) => placed.rect) as [Rect, Rect]))).toBeUndefined();
  });

  test('send the pointer to the very pixel that was named', () => {
    fc.assert(
      fc.property(fc.constantFrom(...outputs), fc.nat(1919), fc.nat(1079), (placed, x, y) => {
        const at = withinOutput(placed, { x: placed.rect.x + x, y });
        expect([at.x, at.y].map((part) => Math.floor(part * placed.density))).toEqual([x, y]);
      }),
    );
  });

  test('place a window in pixels, and back', () => {
    expect(toDesktop(outputs, rect(-1436, 40, 400, 200))).toEqual(rect(-2947, 50, 500, 250));
    expect(toLogical(outputs, rect(-2947, 50, 500, 250))).toEqual(rect(-1436, 40, 400, 200));
  });
});

describe('pixels', () => {
  const words = ({ data }: { data: Buffer }, count: number): number[] => [
    ...new Uint32Array(data.buffer, data.byteOffset, count),
  ];
  const frame = (pixels: number[], more: Partial<RawFrame>): RawFrame =>
    ({
      ...{ data: Buffer.from(Uint32Array.from(pixels).buffer), width: 1, height: 1, stride: 4, channels: 'bgr' },
      ...more,
    }) as RawFrame;

  test.each([
    ['rgb', 0xff563412],
    ['bgr10', (0x12 << 22) | (0x34 << 12) | (0x56 << 2)],
    ['rgb10', (0x56 << 22) | (0x34 << 12) | (0x12 << 2)],
  ] as const)('%s becomes blue, green, red', (channels, pixel) => {
    expect(words(upright(frame([pixel], { channels }), rect(0, 0, 1, 1)), 1)).toEqual([0x123456]);
  });

  test.each([
    [{ upsideDown: true }, [3, 4, 1, 2]],
    [{ transform: 1 }, [3, 1, 4, 2]],
    [{ transform: 2 }, [4, 3, 2, 1]],
    [{ transform: 4 }, [2, 1, 4, 3]],
  ])('a padded frame with %o is put upright', (more, expected) => {
    const padded = frame([1, 2, 0, 3, 4, 0], { width: 2, height: 2, stride: 12, ...more });
    expect(words(upright(padded, rect(0, 0, 2, 2)), 4)).toEqual(expected);
  });

  test('a frame of another size than its monitor is refused', () => {
    expect(() => upright(frame([1], {}), rect(0, 0, 2, 2))).toThrow(
      expect.objectContaining({ code: 'CAPTURE_FAILED' }),
    );
  });

  test('the gap between monitors is black', () => {
    const monitors = [-2, 1].map((x) => upright(frame([x + 3, x + 4], { width: 2, stride: 8 }), rect(x, 0, 2, 1)));
    expect(words(compose(rect(-1, 0, 3, 1), monitors), 3)).toEqual([2, 0, 4]);
  });
});

describe("finding windows among GNOME Shell's surfaces", () => {
  const reported = (id: string, more: Partial<ReportedSize> = {}): ReportedSize => ({
    ...{ id, size: { width: 400, height: 300 }, excludesShadow: false, active: false },
    ...more,
  });
  const surface = (id: string, place = rect(0, 0, 400, 300), scale = 1): ShellSurface => ({
    id,
    rect: place,
    scale,
    showing: true,
  });
  const pairs = (matched: Map<string, ShellSurface>) =>
    Object.fromEntries([...matched].map(([id, found]) => [id, found.id]));
  const twins = [surface('top'), surface('middle'), surface('bottom')];

  test('by size, at any scale', () => {
    const surfaces = [surface('small'), surface('scaled', rect(0, 0, 1000, 600), 2)];
    const windows = [reported('a', { size: { width: 500, height: 300 } }), reported('b')];
    expect(pairs(matchSurfaces(windows, surfaces, new Map()))).toEqual({ a: 'scaled', b: 'small' });
  });

  test('of three twins only the active one is placed', () => {
    expect(
      pairs(matchSurfaces([reported('a'), reported('b', { active: true }), reported('c')], twins, new Map())),
    ).toEqual({
      b: 'top',
    });
  });

  test('twins that have been active are remembered, and the last follows', () => {
    const windows = [reported('a', { active: true }), reported('b'), reported('c')];
    const earlier = new Map([['b', surface('bottom')]]);
    expect(pairs(matchSurfaces(windows, twins, earlier))).toEqual({ a: 'top', b: 'bottom', c: 'middle' });
  });

  test('GTK 4 lies within its shadow', () => {
    const [window, drawn] = [reported('a', { excludesShadow: true }), surface('shadowed', rect(100, 100, 522, 422))];
    expect(pairs(matchSurfaces([window], [surface('wide', rect(0, 0, 500, 300)), drawn], new Map()))).toEqual({
      a: 'shadowed',
    });
    expect(rectWithoutShadow(window, drawn)).toEqual(rect(161, 155, 400, 300));
  });
});
