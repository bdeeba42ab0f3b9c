/** Whether `part` is `text` with some characters left out, and nothing put in. */
export function isSubsequence(part: string, text: string): boolean {
  const wanted = [...part];
  let found = 0;
  for (const character of text) if (character === wanted[found]) found++;
  return found === wanted.length;
}
