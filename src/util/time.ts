export function toMs(seconds: number | undefined): number {
  return (seconds ?? 0) * 1000;
}
