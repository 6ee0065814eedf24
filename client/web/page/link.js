// One connection to the page's server. The stream goes over a WebSocket. So do the datagrams, until a
// WebRTC channel opens and whenever it falls silent. The server answers by the way that it last heard.

/** The first byte of a binary message. */
const DATAGRAM = 0;
const PROBE = 2;

const OPEN_TIMEOUT_MS = 8000;
const PROBE_INTERVAL_MS = 250;
const CHANNEL_SILENT_MS = 1000;
/** A longer queue would only deliver stale inputs. */
const MAX_BUFFERED_BYTES = 2048;
/** For a page that has stalled. It wakes to the newest snapshots. */
const MAX_WAITING_DATAGRAMS = 16;

/**
 * What the server says as text.
 * @typedef {object} Signal
 * @property {{bundle: string, challenge: string, webrtc: boolean}} [greeting]
 * @property {string} [answer]
 * @property {[number, string]} [closed]
 */

export class Link {
  /** @param {(bundle: string) => void} onGreeting */
  constructor(onGreeting) {
    /** As `LinkState` in network.rs. */
    this.state = {
      challenge: /** @type {string | null} */ (null),
      closed: /** @type {[number, string] | null} */ (null),
      has_ended: false,
      sent: 0,
      received: 0,
    };
    /** @type {{at: number, bytes: Uint8Array}[]} */
    this.stream = [];
    /** @type {{at: number, bytes: Uint8Array}[]} */
    this.datagrams = [];
    /** @type {RTCPeerConnection | undefined} */
    this.peer = undefined;
    /** @type {RTCDataChannel | undefined} */
    this.channel = undefined;
    this.channelHeardAt = -Infinity;
    this.onGreeting = onGreeting;

    const url = new URL("play", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.socket = new WebSocket(url);
    this.socket.binaryType = "arraybuffer";
    this.socket.onclose = () => this.close();
    this.socket.onmessage = (event) =>
      typeof event.data === "string" ? this.signal(JSON.parse(event.data)) : this.arrive(event);
    this.patience = setTimeout(() => this.close(), OPEN_TIMEOUT_MS);
    this.prober = setInterval(() => this.probe(), PROBE_INTERVAL_MS);
  }

  get transport() {
    const isLive = performance.now() - this.channelHeardAt < CHANNEL_SILENT_MS;
    return isLive && this.channel?.readyState === "open" ? "webrtc" : "websocket";
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  send(bytes) {
    const isDatagram = bytes[0] === DATAGRAM;
    const way = (isDatagram && this.transport === "webrtc" && this.channel) || this.socket;
    const isChoked = isDatagram && way.bufferedAmount > MAX_BUFFERED_BYTES;
    if (this.socket.readyState === WebSocket.OPEN && !isChoked) {
      way.send(bytes);
      this.state.sent += bytes.length;
    }
  }

  /** The next message, behind the milliseconds since it came. */
  receive() {
    const message = this.stream.shift() ?? this.datagrams.shift();
    if (!message) return undefined;
    const bytes = new Uint8Array(4 + message.bytes.length);
    new DataView(bytes.buffer).setFloat32(0, performance.now() - message.at, true);
    bytes.set(message.bytes, 4);
    return bytes;
  }

  close() {
    this.state.has_ended = true;
    clearTimeout(this.patience);
    clearInterval(this.prober);
    this.socket.close();
    this.peer?.close();
  }

  /** @param {Signal} signal */
  signal({ greeting, answer, closed }) {
    if (greeting) {
      clearTimeout(this.patience);
      this.state.challenge = greeting.challenge;
      this.onGreeting(greeting.bundle);
      if (greeting.webrtc) this.offer().catch(stayOnTheSocket);
    }
    if (answer) this.peer?.setRemoteDescription({ type: "answer", sdp: answer }).catch(stayOnTheSocket);
    if (closed) this.state.closed = closed;
  }

  /** The server learns the browser's address from its first packet, so no candidates are gathered. */
  async offer() {
    this.peer = new RTCPeerConnection({ iceServers: [] });
    this.channel = this.peer.createDataChannel("", { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });
    this.channel.binaryType = "arraybuffer";
    this.channel.onopen = () => this.probe();
    this.channel.onmessage = (event) => {
      this.channelHeardAt = performance.now();
      this.arrive(event);
    };
    const offer = await this.peer.createOffer();
    await this.peer.setLocalDescription(offer);
    this.socket.send(JSON.stringify({ offer: offer.sdp }));
  }

  /** The server echoes a probe, which shows that the channel works both ways. */
  probe() {
    if (this.channel?.readyState === "open" && this.channel.bufferedAmount === 0 && this.transport !== "webrtc") {
      this.channel.send(new Uint8Array([PROBE]));
    }
  }

  /** @param {MessageEvent<ArrayBuffer>} event */
  arrive(event) {
    const message = { at: event.timeStamp, bytes: new Uint8Array(event.data) };
    this.state.received += message.bytes.length;
    if (message.bytes[0] === DATAGRAM) {
      if (this.datagrams.push(message) > MAX_WAITING_DATAGRAMS) this.datagrams.shift();
    } else if (message.bytes[0] !== PROBE) {
      this.stream.push(message);
    }
  }
}

/** @param {unknown} error */
function stayOnTheSocket(error) {
  console.info("No WebRTC, so the game stays on the WebSocket:", error);
}
