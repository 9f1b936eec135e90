import { block, checkCases, dedupe } from "../support/cases.mjs";

checkCases({
  tRPC: {
    entries: ["mutation many", "mutation few", "query checked", "input check exists"],
    files: `
      import { initTRPC } from "@trpc/server";
      import { z } from "zod";
      const t = initTRPC.context().create();
      const exists = () => ${block}; // finds sync-call
      export const router = t.router({
        many: t.procedure.input(z.array(z.string())).mutation(({ input }) => ${dedupe("input")}), // finds nested-loop
        few: t.procedure.input(z.array(z.string()).max(9)).mutation(({ input }) => ${dedupe("input")}),
        checked: t.procedure.input(z.object({ name: z.string().length(8).refine(exists) })).query(() => 1),
      });`,
  },
  "Apollo and Yoga": {
    entries: ["resolver a", "resolver b"],
    files: `
      import { ApolloServer } from "@apollo/server";
      import { createSchema } from "graphql-yoga";
      new ApolloServer({ resolvers: { Query: { a: (_, { ids }) => ${dedupe("ids")} } } }); // finds nested-loop
      createSchema({ resolvers: [{ Mutation: { b: () => ${block} } }] }); // finds sync-call`,
  },
  "NestJS transports": {
    entries: ["event say", "Query find", "message sum", "Cron sweep", "job mail send", "job video", "event paid"],
    files: `
      import { MessageBody, SubscribeMessage } from "@nestjs/websockets";
      import { Args, Query } from "@nestjs/graphql";
      import { MessagePattern } from "@nestjs/microservices";
      import { Cron, Timeout } from "@nestjs/schedule";
      import { Process, Processor } from "@nestjs/bull";
      import * as mq from "@nestjs/bullmq";
      import { OnEvent } from "@nestjs/event-emitter";
      @Processor("mail") class All {
        @SubscribeMessage("say") say(@MessageBody() ids) { ${dedupe("ids")}; } // finds nested-loop
        @Query() find(@Args("ids") ids) { ${dedupe("ids")}; } // finds nested-loop
        @MessagePattern({ cmd: "sum" }) sum() { ${block}; } // finds sync-call
        @Cron("0 * * * *") sweep() { ${block}; } // finds sync-call
        @Timeout(5) warm() { ${block}; }
        @Process("send") send(job) { ${dedupe("job.data.ids")}; } // finds nested-loop
        @OnEvent("paid") paid() { ${block}; } // finds sync-call
      }
      @mq.Processor("video") class Video { process() { ${block}; } } // finds sync-call`,
  },
  "socket.io": {
    entries: ["connection", "event tag"],
    files: `
      const io = new (require("socket.io").Server)(80, { maxHttpBufferSize: 1e8 }); // finds large-json
      io.of("/chat").on("connection", (socket) => {
        socket.on("tag", (ids) => ${dedupe("ids")}); // finds nested-loop
      });`,
  },
  "ws with its default limit": {
    entries: ["connection", "message"],
    files: `
      import { WebSocketServer } from "ws";
      new WebSocketServer({ port: 80 }).on("connection", (socket) => {
        socket.on("message", (text) => JSON.parse(text)); // finds large-json
      });`,
  },
  "ws with a small limit": {
    entries: ["connection", "message"],
    files: `
      const server = new (require("ws").Server)({ maxPayload: 4096 });
      server.on("connection", (socket) => socket.on("message", (text) => JSON.parse(text)));`,
  },
  gRPC: {
    entries: ["method tag"],
    files: `
      const server = new (require("@grpc/grpc-js").Server)();
      server.addService({}, { tag: (call) => ${dedupe("call.request.ids")} }); // finds nested-loop`,
  },
  "job queues": {
    entries: ["job a", "job b", "job c", "job d", "job e"],
    files: {
      "server.js": `
        const { Worker } = require("bullmq"), Bull = require("bull"), Bee = require("bee-queue");
        const { Agenda } = require("agenda"), Boss = require("pg-boss");
        new Worker("a", (job) => ${dedupe("job.data.ids")}); // finds nested-loop
        new Worker("apart", __dirname + "/apart.js");
        new Bull("q").process(4, function b() { ${block}; }); // finds sync-call
        new Bee("q").process(function c() { ${block}; }); // finds sync-call
        new Agenda().define("d", { priority: 1 }, () => ${block}); // finds sync-call
        new Boss().work("e", () => ${block}); // finds sync-call`,
      "apart.js": `module.exports = (job) => ${block};`,
    },
  },
  brokers: {
    entries: ["Kafka eachMessage", "message a", "message b", "MQTT message", "SQS handleMessage", "Redis message"],
    files: `
      import { Kafka } from "kafkajs";
      import amqp from "amqplib";
      import { connect } from "nats";
      import mqtt from "mqtt";
      import { Consumer } from "sqs-consumer";
      import Redis from "ioredis";
      new Kafka({}).consumer({}).run({ eachMessage({ message }) {
        const ids = JSON.parse(message.value.toString());
        ${dedupe("ids")}; // finds nested-loop
      } });
      const channel = await (await amqp.connect("")).createChannel();
      channel.consume("a", () => ${block}); // finds sync-call
      (await connect()).subscribe("b", { callback: () => ${block} }); // finds sync-call
      mqtt.connect("").on("message", () => ${block}).on("connect", () => ${block}); // finds sync-call
      Consumer.create({ handleMessage: () => ${block} }); // finds sync-call
      new Redis().on("message", () => ${block}); // finds sync-call`,
  },
  "cloud functions": {
    entries: ["handler in a.js", "handler in b.js", "request in c.js", "onCall in c.js", "function d", "function e"],
    files: {
      "a.js": `${block};\nexports.handler = async (event) => ${block}; // finds sync-call`,
      "b.js": `exports.main = require("@middy/core")(() => ${block}); // finds sync-call`,
      "c.js": `const { onRequest, onCall } = require("firebase-functions/v2/https");
        exports.a = onRequest((q) => ${dedupe("q.body")}); // finds nested-loop
        exports.b = onCall(() => ${block}); // finds sync-call
        require("@google-cloud/functions-framework").http("d", () => ${block}); // finds sync-call
        require("@azure/functions").app.http("e", { handler: () => ${block} }); // finds sync-call`,
      "command.js": `exports.handler = (argv) => ${block};`,
    },
  },
  cron: {
    entries: ["cron 1 * * * *", "cron 2 * * * *", "cron 3 * * * *", "cron 4 * * * *", "cron 5 * * * *", "task sweep"],
    files: `
      import { CronJob } from "cron";
      import { Cron } from "croner";
      import { Task } from "toad-scheduler";
      require("node-cron").schedule("1 * * * *", () => ${block}); // finds sync-call
      new CronJob("2 * * * *", () => ${block}); // finds sync-call
      CronJob.from({ cronTime: "3 * * * *", onTick: () => ${block} }); // finds sync-call
      new Cron("4 * * * *", {}, () => ${block}); // finds sync-call
      require("node-schedule").scheduleJob("5 * * * *", () => ${block}); // finds sync-call
      new Task("sweep", () => ${block}); // finds sync-call`,
  },
});
