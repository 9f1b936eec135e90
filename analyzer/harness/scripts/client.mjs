// Talks to a fixture's server on loopback, in HTTP or in lines of text.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";

const COMPARED_BYTES = 4096;

/**
 * @typedef {'http' | 'lines'} Protocol
 * @typedef {{status: number, length: number, start: string}} Answer
 * @typedef {{ask: (line: string, body?: string | Buffer) => Promise<Answer>, close: () => void}} Connection
 */

/**
 * @param {import('node:net').Socket} socket
 * @param {string} line such as "GET /path"
 * @param {string | Buffer} [body]
 * @returns {Promise<Answer>}
 */
function askInHttp(socket, line, body) {
  const [method, path] = line.split(" ");
  const headers = { connection: "keep-alive" };
  return new Promise((resolve, reject) => {
    const sent = request({ method, path, headers, createConnection: () => socket }, (response) => {
      const answer = { status: response.statusCode ?? 0, length: 0, start: "" };
      response.on("data", (chunk) => {
        if (answer.length < COMPARED_BYTES) answer.start += chunk.toString("latin1", 0, COMPARED_BYTES - answer.length);
        answer.length += chunk.length;
      });
      response.on("end", () => resolve(answer)).on("error", reject);
    });
    sent.on("error", reject).end(body);
  });
}

/**
 * @param {import('node:net').Socket} socket
 * @param {string} line
 * @returns {Promise<Answer>}
 */
function askInLines(socket, line) {
  return new Promise((resolve, reject) => {
    let text = "";
    const closed = () => reject(new Error("the connection was closed"));
    const received = (/** @type {Buffer} */ chunk) => {
      text += chunk.toString("latin1");
      if (!text.endsWith("\n")) return;
      socket.off("data", received).off("close", closed);
      resolve({ status: 200, length: text.length, start: text.slice(0, COMPARED_BYTES) });
    };
    socket.on("data", received).on("close", closed).write(`${line}\n`);
  });
}

/**
 * @param {Protocol} protocol
 * @param {number} port
 * @returns {Promise<Connection>}
 */
export async function open(protocol, port) {
  const dial = async () => {
    const socket = connect({ host: "127.0.0.1", port, noDelay: true });
    await once(socket, "connect");
    // The request that is under way reports an error; between requests there is nobody to tell.
    return socket.on("error", () => {});
  };
  const send = protocol === "http" ? askInHttp : askInLines;
  let socket = await dial();
  let closed = false;
  return {
    async ask(line, body) {
      if (!socket.writable) socket = await dial();
      const readBefore = socket.bytesRead;
      try {
        return await send(socket, line, body);
      } catch (error) {
        // After a long stall, a server's timer for idle connections fires before it reads what has arrived on them.
        const wasDroppedAsIdle = !closed && readBefore > 0 && socket.bytesRead === readBefore;
        if (!wasDroppedAsIdle) throw error;
        socket = await dial();
        return send(socket, line, body);
      }
    },
    close() {
      closed = true;
      socket.destroy();
    },
  };
}
