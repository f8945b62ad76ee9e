// Hosts and addresses are those reserved for documentation, which lead nowhere.

const URLS = ['https://host.example', 'https://www.host.example:8443/a/b%20c?d=1&e=#f'];
const HOSTS = ['host.example', 'a-1.b.host.example'];
const EMAILS = ['ann@host.example', 'Ann.Lee+tag@mail.host.example'];

const UNSIGNED_JWT = `${btoa('{"alg":"none","typ":"JWT"} ')}.e30.c2ln`;

/** Texts of each `format`, the plainest first. */
export const FORMAT_SAMPLES: Record<string, string[]> = {
  'date-time': [
    '2024-05-17T09:30:00Z',
    '1970-01-01T00:00:00Z',
    '2024-02-29T23:59:59.999Z',
    '2099-12-31T23:30:00-08:00',
  ],
  date: ['2024-05-17', '1970-01-01', '2024-02-29', '2099-12-31'],
  time: ['09:30:00Z', '00:00:00Z', '23:59:59.999+05:30'],
  duration: ['P1D', 'PT0S', 'P1Y2M3DT4H5M6S'],
  email: EMAILS,
  'idn-email': EMAILS,
  hostname: HOSTS,
  'idn-hostname': HOSTS,
  ipv4: ['192.0.2.1', '203.0.113.255'],
  ipv6: ['2001:db8::1', '2001:0db8:0000:0000:0000:0000:0000:ffff'],
  uri: URLS,
  url: URLS,
  iri: URLS,
  'uri-reference': [...URLS, 'a/b', '#f'],
  'uri-template': ['https://host.example/{id}'],
  uuid: ['3f2b8c1e-7a4d-4e9b-8c21-5d6e7f809a1b', '00000000-0000-0000-0000-000000000000'],
  'json-pointer': ['/a/0', '', '/a~1b'],
  'relative-json-pointer': ['0', '1/a'],
  regex: ['a+', '^[a-z]*$'],
  byte: ['aGk=', ''],
  base64: ['aGk=', ''],
  emoji: ['😀', '👩‍👩‍👧'],
};

/** What to try where a validator refuses a value for a reason that its schema does not state. */
export const COMMON_VALUES: unknown[] = [
  ...Object.values(FORMAT_SAMPLES).map(([plainest]) => plainest),
  ...['abc', 'ABC', 'abc123', 'two words', 'a-slug', 'Passw0rd!long', '1', '12345', '1.50', 'true'],
  ...['{}', '[]', '09:30', '1.2.3', '#aabbcc', 'rgb(1,2,3)', 'text/plain', '51.5,-0.1'],
  ...['US', 'USA', 'USD', 'en', 'en-US', 'Europe/London', '+12025550123', '+447400123456'],
  ...['4111111111111111', 'GB82WEST12345698765432', 'DEUTDEFF', '9780306406157', 'SW1A 1AA'],
  ...['0123456789abcdef01234567', '00:00:5e:00:53:01', UNSIGNED_JWT],
  ...['2099-12-31T00:00:00Z', '1970-01-02T00:00:00Z'],
  ...[1, 2, 0, -1, 10, 100, 1000, 0.5, true, false, [], {}],
];
