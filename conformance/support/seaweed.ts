import { join } from "node:path";
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from "@aws-sdk/client-s3";
import { folderWith } from "../../test/support/folders.ts";
import { freePorts, LOOPBACK, startDaemon, stopDaemon, until } from "./daemons.ts";
import { PEERS } from "./peers.ts";

const KEYS = { accessKeyId: "loopback", secretAccessKey: "loopback-only" };
const PORT_FLAGS = ["master", "volume", "filer", "s3"].flatMap((server) => [`-${server}.port`, `-${server}.port.grpc`]);

export const BUCKET = "speech";

/** Starts SeaweedFS on loopback, with one empty bucket. Its `env` leaves the SDK no other place to look. */
export async function startSeaweed() {
  const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
  const identities = [{ name: "test", credentials, actions: ["Admin", "Read", "Write", "List"] }];
  const folder = folderWith({ "s3.json": JSON.stringify({ identities }), "aws.ini": "" });
  const ports = await freePorts(PORT_FLAGS.length);
  const endpoint = `http://${LOOPBACK}:${ports[PORT_FLAGS.indexOf("-s3.port")]}`;
  const log = join(folder, "weed.log");
  const args = [
    ...[
      "-logtostderr",
      "server",
      `-dir=${folder}`,
      `-ip=${LOOPBACK}`,
      `-ip.bind=${LOOPBACK}`,
      "-master.telemetry=false",
    ],
    ...["-s3", `-s3.ip.bind=${LOOPBACK}`, `-s3.config=${join(folder, "s3.json")}`, "-s3.port.iceberg=0"],
    ...[`-s3.localSocket=${join(folder, "s3.sock")}`, `-filer.localSocket=${join(folder, "filer.sock")}`],
    ...["-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.preStopSeconds=0"],
    ...PORT_FLAGS.map((flag, index) => `${flag}=${ports[index]}`),
  ];
  const own = Object.entries(process.env).filter(([name]) => !/^AWS_|_proxy$/i.test(name));
  const start = () => startDaemon(join(PEERS, "s3", "bin", "weed"), args, log, Object.fromEntries(own));
  const aws = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: join(folder, "aws.ini"),
    AWS_SHARED_CREDENTIALS_FILE: join(folder, "aws.ini"),
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  };
  Object.assign(process.env, aws);
  const client = new S3Client({ endpoint, credentials: KEYS, region: "us-east-1", forcePathStyle: true });
  const put = (Key: string, Body: string | Uint8Array) =>
    client.send(new PutObjectCommand({ Bucket: BUCKET, Key, Body }));
  const get = async (Key: string) => {
    const { Body } = await client.send(new GetObjectCommand({ Bucket: BUCKET, Key }));
    return Buffer.from(await Body.transformToByteArray());
  };
  let daemon = start();
  const answers = (request: () => Promise<unknown>) => until("SeaweedFS", () => request().catch(() => false), log);
  await answers(() => client.send(new CreateBucketCommand({ Bucket: BUCKET })));
  await answers(() => put("ready", "yes"));
  return {
    env: { ...Object.fromEntries(own), ...aws, XDG_CACHE_HOME: folderWith() },
    client,
    put,
    get,
    /** The objects below a prefix, by the rest of their keys. */
    async list(Prefix: string) {
      const objects = new Map();
      for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket: BUCKET, Prefix })) {
        for (const object of Contents) objects.set(object.Key.slice(Prefix.length), object);
      }
      return objects;
    },
    remove: (Key: string) => client.send(new DeleteObjectCommand({ Bucket: BUCKET, Key })),
    async restart(whileDown: () => void) {
      await stopDaemon(daemon, "SIGKILL");
      whileDown();
      daemon = start();
      await answers(() => get("ready"));
    },
    stop() {
      client.destroy();
      return stopDaemon(daemon, "SIGKILL");
    },
  };
}
