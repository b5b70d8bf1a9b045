// Takes IDs as a JavaScript program would, with each client's default settings, and prints them.
// Arguments: the HTTP port, the RESP port, and the token if there is one.
import Redis from "ioredis";
import { createClient } from "redis";

const [httpPort, respPort, token] = process.argv.slice(2);
const url = `redis://${token ? `:${token}@` : ""}127.0.0.1:${respPort}`;
const times = (count, take) => Promise.all(Array.from({ length: count }, take));
const refusal = (promise) => promise.then(() => "accepted", (error) => error.message);

async function withFetch() {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const get = async (path) => (await fetch(`http://127.0.0.1:${httpPort}${path}`, { headers })).json();
  const { ids } = await get("/v1/ids/huge?count=100");
  return { ids: [...ids, (await get("/v1/ids/huge")).ids[0]] };
}

async function withIoredis() {
  const client = new Redis(url);
  const values = (pairs) => pairs.map(([, value]) => value);
  const ids = [
    await client.get("huge"),
    ...(await client.call("SLEET.NEXT", "huge", 3)),
    ...(await times(50, () => client.get("huge"))),
    ...values(await client.pipeline().get("huge").get("huge").exec()),
    ...values(await client.multi().get("huge").get("huge").exec()),
  ];
  const incr = await refusal(client.incr("huge"));
  await client.quit();
  return { ids, incr };
}

async function withNodeRedis(options) {
  const client = await createClient({ url, ...options }).connect();
  const ids = [
    await client.get("huge"),
    ...(await client.sendCommand(["SLEET.NEXT", "huge", "3"])),
    ...(await times(50, () => client.get("huge"))),
    ...(await client.multi().get("huge").get("huge").exec()),
  ];
  const incr = await refusal(client.incr("huge"));
  await client.quit();
  return { ids, incr };
}

console.log(JSON.stringify([
  await withFetch(),
  await withIoredis(),
  await withNodeRedis({}),
  await withNodeRedis({ RESP: 3, name: "test" }),
]));
