/** The pools share no word, so a name of one sort never matches a name of another. */
const list = (words: string): string[] => words.split(/\s+/);

export const PLACES = list(`Harbour Garden Kitchen Museum Library Orchard Station Theatre Bakery Stable Market Chapel
  Cellar Meadow Foundry Gallery`);
export const SUBJECTS = list('code notes owner level group colour budget route permit season contact region');
export const VERBS = list('Archive Approve Publish Recall Dispatch Renew Inspect Reserve Forward Reject Audit Borrow');
export const THINGS = list('parcel ledger ticket invoice crate voucher sample folder');
export const BIRDS = list('Jackdaw Siskin Heron Linnet Plover Curlew Wren Osprey Dunlin Petrel Avocet Merlin');
export const PROSE = list(`quiet river bends past seven old mills while amber light falls over wet stones and tall reeds
  sway near small boats`);
export const FOREIGN = [
  'Ayşe Öztürk',
  'Ünal İğde çığ',
  'Привет, мир',
  'Καλημέρα',
  '東京都 渋谷区',
  'naïve café 🙂',
  'Straße № 5 – €20',
];
export const PUNCTUATED = [
  'a.b+c@example.org',
  '"Yes" <no> & {maybe}',
  'C:\\tmp\\x_1 ~50%',
  "it's  two  spaces",
  '007',
];
