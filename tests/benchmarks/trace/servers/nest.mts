import "reflect-metadata";
import { Controller, Get, Injectable, Module, Param, Post, Query } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { map } from "rxjs";

import { announce, listRows, plant } from "./work.cjs";

@Injectable()
class WorkService {
  async answer(plan: object) {
    await plant(plan);
    return {};
  }
}

@Controller()
class RootController {
  constructor(private readonly work: WorkService) {}

  @Get("rows/:shop")
  rows(@Param("shop") shop: string) {
    return listRows(shop);
  }

  @Get("reports/:name")
  report(@Query() plan: object) {
    return this.work.answer(plan);
  }

  @Post("imports/:name")
  upload(@Query() plan: object) {
    return this.work.answer(plan);
  }
}

@Controller("shops/:shop")
class ShopController {
  constructor(private readonly work: WorkService) {}

  @Get("orders/:name")
  order(@Query() plan: object) {
    return this.work.answer(plan);
  }
}

@Module({ controllers: [RootController, ShopController], providers: [WorkService] })
class AppModule {}

const app = await NestFactory.create(AppModule, { logger: false });
app.useGlobalInterceptors({ intercept: (_, next) => next.handle().pipe(map((data) => ({ data }))) });
announce(await app.listen(0, "127.0.0.1"));
